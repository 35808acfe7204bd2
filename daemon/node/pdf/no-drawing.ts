/** PDF.js makes a few matrices for drawing even if it draws nothing, and Node has no class for them. */
class UnusedMatrix {
  scaleSelf(): this {
    return this;
  }

  translateSelf(): this {
    return this;
  }
}

Object.assign(globalThis, { DOMMatrix: UnusedMatrix });
