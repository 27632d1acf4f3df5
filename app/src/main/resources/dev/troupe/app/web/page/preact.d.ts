// The part of Preact that the page uses. index.html loads it as two globals, and only dom.js reads them.

interface VNode { type: unknown; props: unknown; key: unknown }
interface Ref<T> { current: T }
type Attributes = Record<string, string | number | boolean | null | undefined | Ref<unknown> | ((event: any) => unknown)>;

declare const preact: {
  h(type: string | ((props: any) => Child), props: object | null, ...children: Child[]): VNode;
  render(children: Child, parent: Element): void;
  options: { vnode?: (node: VNode) => void };
};

declare const preactHooks: {
  useState<T>(initial: T | (() => T)): [T, (next: T | ((last: T) => T)) => void];
  useRef<T>(initial: T): Ref<T>;
  useEffect(effect: () => void | (() => void), inputs?: unknown[]): void;
  useLayoutEffect(effect: () => void | (() => void), inputs?: unknown[]): void;
};
