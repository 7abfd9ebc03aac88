export const isModelFile = (name: string): boolean => /\.onnx$/i.test(name)
