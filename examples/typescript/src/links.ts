import { slug } from "./text";

export function linkTo(year: number, title: string): string {
  return `/${year}/${slug(title)}`;
}
