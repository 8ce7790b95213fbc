"""The characters that models read."""

import string

ASCII = string.digits + string.ascii_letters + string.punctuation
WESTERN = " " + ASCII + "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝŒàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿœß¿¡€£°"
