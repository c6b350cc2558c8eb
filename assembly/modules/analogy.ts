export { poseQuestion, scoreAnswers } from "../analogy";
export { enter, heapBase } from "../task";
export { selectLargest } from "../select";
