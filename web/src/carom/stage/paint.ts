// The cloth, the wood and the balls' markings, painted in code for both stages.

import type { Ball } from "../engine.ts";

type Brush = CanvasRenderingContext2D;

export const CUSHION_COLOUR = "#185c9c";
export const DIAMOND_COLOUR = "#f3ead3";
const BALL_COLOURS: Record<Ball, string> = {
  white: "#f8f5ea",
  yellow: "#f6bf0b",
  red1: "#d6241e",
  red2: "#d6241e",
};

function painted(width: number, height: number, paint: (brush: Brush) => void): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  paint(canvas.getContext("2d") as Brush);
  return canvas;
}

export function blend(gradient: CanvasGradient, ...colours: string[]): CanvasGradient {
  for (const [index, colour] of colours.entries())
    gradient.addColorStop(index / (colours.length - 1), colour);
  return gradient;
}

/** Lit from above the middle, with the cushions' shadow round the edge. */
export function cloth(): HTMLCanvasElement {
  return painted(1024, 512, (brush) => {
    brush.fillStyle = blend(
      brush.createRadialGradient(512, 256, 40, 512, 256, 620),
      "#2a86d2",
      "#2277c0",
      "#1a63a6",
    );
    brush.fillRect(0, 0, 1024, 512);
    for (let fleck = 0; fleck < 24_000; fleck++) {
      brush.fillStyle = fleck % 2 ? "#ffffff07" : "#00000009";
      brush.fillRect(1024 * Math.random(), 512 * Math.random(), 1, 1);
    }
    brush.strokeStyle = "#00102610";
    for (const width of [3, 5, 8, 12, 17, 23]) {
      brush.lineWidth = width;
      brush.strokeRect(0, 0, 1024, 512);
    }
  });
}

export function wood(): HTMLCanvasElement {
  return painted(256, 256, (brush) => {
    brush.fillStyle = "#5a331b";
    brush.fillRect(0, 0, 256, 256);
    for (let streak = 0; streak < 220; streak++) {
      brush.fillStyle = streak % 2 ? "#2a130814" : "#b0703c10";
      brush.fillRect(0, 256 * Math.random(), 256, 0.5 + 2 * Math.random());
    }
  });
}

/** A sixth of a ball. Each has a shape of its own, so that none is told by colour alone. */
export function marking(ball: Ball): HTMLCanvasElement {
  return painted(128, 128, (brush) => {
    brush.fillStyle = BALL_COLOURS[ball];
    brush.fillRect(0, 0, 128, 128);
    if (ball === "white") {
      brush.fillStyle = "#c9211b";
      brush.arc(64, 64, 15, 0, 2 * Math.PI);
      brush.fill();
    } else if (ball === "yellow") {
      brush.fillStyle = "#2b1d05";
      brush.fillRect(36, 57, 56, 14);
      brush.fillRect(57, 36, 14, 56);
    } else {
      Object.assign(brush, {
        fillStyle: "#fff2ec",
        font: "bold 76px sans-serif",
        textAlign: "center",
        textBaseline: "middle",
      });
      brush.fillText(ball === "red1" ? "1" : "2", 64, 68);
    }
  });
}

export function softShadow(): HTMLCanvasElement {
  return painted(64, 64, (brush) => {
    brush.fillStyle = blend(
      brush.createRadialGradient(32, 32, 10, 32, 32, 32),
      "#000a18b0",
      "#000a1850",
      "#000a1800",
    );
    brush.fillRect(0, 0, 64, 64);
  });
}

/** From the tip back: each part's length in mm, its radius at the far end, and its colour. */
export const CUE_PARTS: readonly (readonly [number, number, string])[] = [
  [6, 6, "#4aa3e0"],
  [16, 6.1, "#fbf8ef"],
  [690, 10.5, "#e6c892"],
  [18, 10.7, "#cfd4d9"],
  [330, 13, "#6b2f17"],
  [330, 14.8, "#17181c"],
  [30, 15, "#e9e3d2"],
];
