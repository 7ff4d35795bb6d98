export type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => unknown)>;
export type Child = VNode | Node | string | false | undefined | Child[];
export type Flat = VNode | Node | string;

export interface VNode {
  tag: string;
  attributes: Attributes;
  children: Flat[];
}
