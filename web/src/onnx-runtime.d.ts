// package.json maps this name to ONNX Runtime's build for Node, or to its smallest one for browsers.
export * from "onnxruntime-web";
