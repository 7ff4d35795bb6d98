import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

const NEAR_END_PX = 48;

/** The turn's pane scrolls in a wide window, and the page itself in a narrow one. */
function isInView(end: HTMLElement): boolean {
  const bottom = Math.min(innerHeight, end.closest('.detail')?.getBoundingClientRect().bottom ?? innerHeight);
  return end.getBoundingClientRect().top <= bottom + NEAR_END_PX;
}

/** Gives a function that keeps a growing text's end in view, until the reader scrolls back or selects something. */
export function useFollowEnd(end: RefObject<HTMLElement | null>, isGrowing: boolean): () => void {
  // What was watched as it grew is followed to its last word.
  const state = useRef({ hasGrown: false, isFollowing: true, top: 0 }).current;
  state.hasGrown ||= isGrowing;
  useLayoutEffect(() => {
    const noteScroll = ({ target }: Event): void => {
      const scroller = target instanceof Element ? target : document.documentElement;
      if (!end.current || !scroller.contains(end.current)) return;
      if (isInView(end.current)) state.isFollowing = true;
      else if (scroller.scrollTop < state.top) state.isFollowing = false;
      state.top = scroller.scrollTop;
    };
    addEventListener('scroll', noteScroll, true);
    return () => removeEventListener('scroll', noteScroll, true);
  }, []);
  return () => {
    const isSelecting = getSelection()?.isCollapsed === false;
    const isBelow = end.current && end.current.getBoundingClientRect().top > 100;
    if (state.hasGrown && state.isFollowing && !isSelecting && isBelow)
      end.current?.scrollIntoView({ block: 'nearest' });
  };
}
