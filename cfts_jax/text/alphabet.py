"""The characters that models read."""

import string

CASELESS = string.digits + string.ascii_lowercase
ASCII = string.digits + string.ascii_letters + string.punctuation
WESTERN = " " + ASCII + "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝŒàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿœß¿¡€£°"
