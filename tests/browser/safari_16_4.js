// Take away what Safari 16.4 lacks, as listed by MDN's browser-compat-data.

const iterators = Object.getPrototypeOf(Object.getPrototypeOf([].keys()));
const NEWER = [
  [iterators, "drop every filter find flatMap forEach map reduce some take toArray"],
  [Set.prototype, "union intersection difference symmetricDifference"],
  [Set.prototype, "isSubsetOf isSupersetOf isDisjointFrom"],
  [Map.prototype, "getOrInsert getOrInsertComputed"],
  [WeakMap.prototype, "getOrInsert getOrInsertComputed"],
  [Object, "groupBy"],
  [Map, "groupBy"],
  [Array, "fromAsync"],
  [Promise, "withResolvers try"],
  [RegExp, "escape"],
  [RegExp.prototype, "unicodeSets"],
  [Error, "isError captureStackTrace"],
  [Math, "f16round sumPrecise"],
  [JSON, "rawJSON isRawJSON"],
  [Uint8Array, "fromBase64 fromHex"],
  [Uint8Array.prototype, "toBase64 toHex setFromBase64 setFromHex"],
  [ArrayBuffer.prototype, "transfer transferToFixedLength detached"],
  [URL, "canParse parse"],
  [URLSearchParams.prototype, "size"],
  [AbortSignal, "any"],
  [Response, "json"],
  [Response.prototype, "bytes"],
  [Blob.prototype, "bytes"],
  [ReadableStream, "from"],
  [ReadableStream.prototype, "values"],
  [Document.prototype, "startViewTransition caretPositionFromPoint"],
  [Element.prototype, "checkVisibility setHTMLUnsafe getHTML moveBefore"],
  [HTMLElement.prototype, "popover showPopover hidePopover togglePopover"],
  [CanvasRenderingContext2D.prototype, "reset filter letterSpacing"],
  [OffscreenCanvasRenderingContext2D.prototype, "reset filter letterSpacing"],
  [window, "Iterator Float16Array Temporal DisposableStack AsyncDisposableStack URLPattern"],
  [window, "requestIdleCallback cancelIdleCallback scheduler navigation cookieStore Highlight"],
];
for (const [owner, names] of NEWER) for (const name of names.split(" ")) delete owner[name];
delete ReadableStream.prototype[Symbol.asyncIterator];

function checked([pattern, flags]) {
  if (flags?.includes("v")) throw new SyntaxError("Invalid flags supplied to RegExp constructor.");
  return [pattern, flags];
}
window.RegExp = new Proxy(RegExp, {
  apply: (target, _, given) => target(...checked(given)),
  construct: (target, given, subclass) => Reflect.construct(target, checked(given), subclass),
});
