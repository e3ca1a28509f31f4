// Puts a stage in the page. It draws when the scene or its size changes, and at no other time.

import { effect, type ReadonlySignal, signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { keepDrag } from "../../ui/drag.ts";
import type { Point } from "../engine.ts";
import { fit } from "./fit.ts";
import { FlatStage } from "./flat.ts";
import type { Scene, Stage } from "./scene.ts";
import { SolidStage } from "./solid.ts";

/** False once a table has found no WebGL. */
export const hasWebGl = signal(true);

export type Touching = {
  isFirst: boolean;
  at: Point;
  /** How far a finger may miss what it means. */
  slackMm: number;
  /** Since the last call, as a share of the canvas's width. */
  movedRight: number;
};

type Props = {
  scene: ReadonlySignal<Scene>;
  label: string;
  solid?: boolean;
  onTouch?(touching: Touching): void;
};

export function Canvas({ scene, label, solid, onTouch }: Props): VNode {
  const element = useRef<HTMLCanvasElement>(null);
  const lastX = useRef(0);
  useLayoutEffect(() => {
    const canvas = element.current as HTMLCanvasElement;
    const context = solid ? canvas.getContext("webgl2", { antialias: true }) : null;
    if (solid) hasWebGl.value = context !== null;
    const stage: Stage = context ? new SolidStage(canvas, context) : new FlatStage(canvas);
    let frame = 0;
    const drawSoon = (): void => {
      frame ||= requestAnimationFrame(() => {
        frame = 0;
        if (canvas.clientWidth && canvas.clientHeight)
          stage.draw(scene.peek(), canvas.clientWidth, canvas.clientHeight);
      });
    };
    const resizes = new ResizeObserver(drawSoon);
    resizes.observe(canvas);
    canvas.addEventListener("webglcontextrestored", drawSoon);
    const stopWatching = effect(() => void (scene.value && drawSoon()));
    return () => {
      stopWatching();
      resizes.disconnect();
      cancelAnimationFrame(frame);
      stage.end();
    };
  }, [scene, solid]);

  const touch = (event: PointerEvent): void => {
    const [canvas, isFirst] = [element.current as HTMLCanvasElement, event.type === "pointerdown"];
    if (isFirst && event.button === 0) canvas.setPointerCapture(event.pointerId);
    if (!canvas.hasPointerCapture(event.pointerId)) return;
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const { toScreen, pxPerMm } = fit(scene.peek().table, width, height);
    const { x, y } = toScreen.inverse().transformPoint({ x: event.clientX - left, y: event.clientY - top });
    const movedRight = isFirst ? 0 : (event.clientX - lastX.current) / width;
    lastX.current = event.clientX;
    onTouch?.({ isFirst, at: [x, y], slackMm: 22 / pxPerMm, movedRight });
  };
  return (
    <canvas
      ref={element}
      class={onTouch ? "aimable" : ""}
      role="img"
      aria-label={label}
      onPointerDown={touch}
      onPointerMove={touch}
      onTouchMove={onTouch && keepDrag}
    />
  );
}
