export { RelvecError } from "./platform/errors.js";
