import { linkTo } from "../src/links";

const link = linkTo(2024, "Hello, World!");
if (link !== "/2024/hello-world") {
  throw new Error(`wrong link: ${link}`);
}
