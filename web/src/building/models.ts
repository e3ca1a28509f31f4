// How pieces and the land look.

import * as THREE from "three";
import { kindOf, type Piece, type Site, type Standing } from "./engine.ts";
import { rotationOf } from "./snap.ts";

export const SKY = 0xa9c9e2;
export const CUBE = new THREE.BoxGeometry();
const LAND_M = 200;
/** Between neighbours, so that each piece can be told from the next. */
const SEAM_M = 0.04;

const LOOKS: Record<string, { colour: number; thickness_m: number }> = {
  wood: { colour: 0xc79a5f, thickness_m: 0.18 },
  thatch: { colour: 0xdcc46e, thickness_m: 0.2 },
  hardwood: { colour: 0x8a5a34, thickness_m: 0.32 },
  stone: { colour: 0xa9adb1, thickness_m: 0 },
  iron: { colour: 0x4d5866, thickness_m: 0.24 },
};

function lookOf({ kind }: Piece): { colour: number; thickness_m: number } {
  return LOOKS[kind.split("-")[0] ?? ""] ?? { colour: 0xffffff, thickness_m: 0.2 };
}

/** Turns the unit cube into the piece. */
export function matrixOf(piece: Piece, paddingM = 0): THREE.Matrix4 {
  const { size_m } = kindOf(piece);
  const isSheet = size_m.filter((side) => side === 0).length === 1;
  const thicknessM = lookOf(piece).thickness_m * (isSheet ? 0.6 : 1) + paddingM;
  const size = new THREE.Vector3(
    ...size_m.map((side) => (side > 0 ? side - SEAM_M + paddingM / 4 : thicknessM)),
  );
  return new THREE.Matrix4().compose(new THREE.Vector3(...piece.at), rotationOf(piece), size);
}

/** Blue at the material's most, and then from green down to red. */
export function colourOf({ piece, support }: Standing, bySupport: boolean): THREE.Color {
  if (!bySupport) return new THREE.Color(lookOf(piece).colour);
  const { min_support, max_support } = kindOf(piece).material;
  if (support >= max_support) return new THREE.Color(0x4f9bff);
  // Support fades by a share at each step, so equal steps get equal changes of hue.
  const share = Math.log(support / min_support) / Math.log(max_support / min_support);
  return new THREE.Color().setHSL(Math.max(0, share) * 0.36, 0.8, 0.52, THREE.SRGBColorSpace);
}

/** The ground and the rocks, which the pointer can hit. */
export function landModels(rocks: Site["rocks"]): THREE.Mesh[] {
  const ground = new THREE.Mesh(CUBE, new THREE.MeshLambertMaterial({ color: 0x55704a }));
  ground.scale.set(LAND_M, 1, LAND_M);
  ground.position.y = -0.5;
  const stone = new THREE.MeshLambertMaterial({ color: 0x80796f });
  const crags = rocks.map(({ min, max }) => {
    const box = new THREE.Box3(new THREE.Vector3(...min), new THREE.Vector3(...max));
    const crag = new THREE.Mesh(CUBE, stone);
    box.getCenter(crag.position);
    box.getSize(crag.scale);
    crag.castShadow = true;
    return crag;
  });
  return [ground, ...crags].map((model) => Object.assign(model, { receiveShadow: true }));
}

export function scenery(): THREE.Object3D[] {
  const sun = new THREE.DirectionalLight(0xfff2dc, 2.1);
  sun.position.set(-18, 40, 26);
  sun.castShadow = true;
  sun.shadow.mapSize.set(2048, 2048);
  sun.shadow.normalBias = 0.05;
  Object.assign(sun.shadow.camera, { left: -32, right: 32, top: 32, bottom: -32, far: 120 });
  const grid = new THREE.GridHelper(64, 32, 0x7d9770, 0x66825a);
  grid.position.y = 0.02;
  return [new THREE.HemisphereLight(0xe6f1ff, 0x6b6b58, 1.6), sun, grid];
}
