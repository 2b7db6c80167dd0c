export const DEFAULT_MODEL = 'Xenova/all-MiniLM-L6-v2';

/** Pinned, so that every installation computes the same vectors whatever happens on the hub. */
export const DEFAULT_REVISION = '751bff37182d3f1213fa05d7196b954e230abad9';

export const DEFAULT_SHA256: Record<string, string> = {
  'tokenizer.json': 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
  'tokenizer_config.json': '9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3',
  'onnx/model_quantized.onnx': 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
};
