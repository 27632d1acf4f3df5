import { words } from "./words";

export function slug(title: string): string {
  return words(title).join("-");
}
