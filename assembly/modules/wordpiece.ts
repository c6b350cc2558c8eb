export { enter, heapBase } from "../task";
export { addPiece, splitText } from "../vectors/wordpiece";
