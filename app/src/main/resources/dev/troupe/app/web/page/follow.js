// A scrolling box that stays at its end while its content grows, until the reader scrolls away.

import { h, useLayoutEffect, useRef } from "./dom.js";

/** Within this many pixels of the end, the reader is still at it. */
const SLACK = 40;

/**
 * Whether the box follows is kept in the address, so the reader's place outlasts a reload.
 * @param {object} props
 * @param {string} props.label
 * @param {boolean} props.follows
 * @param {number} props.position which page it shows. A page that the reader turns to starts at its top.
 * @param {string} props.stay the address that holds this page still
 * @param {string | false} props.follow the address that follows again, if this page is the newest
 * @param {Child} props.content
 */
export function FollowBox({ label, follows, position, stay, follow, content }) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (ref.current && !follows) ref.current.scrollTop = 0;
  }, [position]);
  useLayoutEffect(() => {
    if (ref.current && follows) ref.current.scrollTop = ref.current.scrollHeight;
  });
  const onscroll = () => {
    const box = ref.current;
    const away = box !== null && box.scrollHeight - box.scrollTop - box.clientHeight > SLACK;
    if (follows && away) location.replace(stay);
    else if (!follows && !away && follow && box?.scrollTop) location.replace(follow);
  };
  return h("div.scroll.follow", { ref, tabindex: 0, role: "region", "aria-label": label, onscroll }, content);
}
