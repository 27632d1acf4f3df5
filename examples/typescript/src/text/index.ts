export { slug } from "./slug";
export { words } from "./words";
