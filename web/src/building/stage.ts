// The site in three dimensions. It draws when something changes or falls, and at no other time.

import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { FIRST_TARGET, firstCamera, fitCamera } from "./camera.ts";
import { MAX_PIECES, type Piece, type Site, type Standing } from "./engine.ts";
import { CUBE, colourOf, landModels, matrixOf, SKY, scenery } from "./models.ts";
import type { Hit } from "./snap.ts";

export type Mark = { piece: Piece; colour: number };

const FALL_S = 1.6;
const GRAVITY_M_PER_S2 = 9.8;
/** A thin pole is easier to point at than it looks. */
const PICK_PADDING_M = 0.25;

export class Stage {
  readonly #renderer: THREE.WebGLRenderer;
  readonly #world = new THREE.Scene();
  readonly #camera = firstCamera();
  readonly #orbit: OrbitControls;
  readonly #land: THREE.Mesh[];
  readonly #pieces = new THREE.InstancedMesh(CUBE, new THREE.MeshLambertMaterial(), MAX_PIECES);
  readonly #targets = new THREE.InstancedMesh(CUBE, undefined, MAX_PIECES);
  readonly #debris = new THREE.InstancedMesh(
    CUBE,
    new THREE.MeshLambertMaterial({ color: 0xe0523f }),
    MAX_PIECES,
  );
  readonly #marks: THREE.Mesh<THREE.BoxGeometry, THREE.MeshBasicMaterial>[] = [];
  readonly #resizes = new ResizeObserver(() => this.#resize());
  #standing: Standing[] = [];
  #falling: { piece: Piece; sinceMs: number; spin: THREE.Vector3 }[] = [];
  #frame = 0;

  constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext, rocks: Site["rocks"]) {
    this.#renderer = new THREE.WebGLRenderer({ canvas, context });
    this.#renderer.shadowMap.enabled = true;
    this.#land = landModels(rocks);
    this.#world.background = new THREE.Color(SKY);
    this.#world.fog = new THREE.Fog(SKY, 45, 120);
    this.#world.add(...scenery(), ...this.#land, this.#pieces, this.#debris);
    this.#pieces.setColorAt(0, new THREE.Color());
    for (const mesh of [this.#pieces, this.#debris])
      Object.assign(mesh, { castShadow: true, receiveShadow: true, frustumCulled: false });
    this.#orbit = new OrbitControls(this.#camera, canvas);
    Object.assign(this.#orbit, {
      maxPolarAngle: 1.55,
      minDistance: 4,
      maxDistance: 90,
      maxTargetRadius: 100,
    });
    this.#orbit.target.copy(FIRST_TARGET);
    this.#orbit.update();
    this.#orbit.addEventListener("change", () => this.#drawSoon());
    canvas.addEventListener("webglcontextrestored", () => this.#drawSoon());
    this.#resizes.observe(canvas);
  }

  show(standing: Standing[], bySupport: boolean): void {
    this.#standing = standing;
    this.#pieces.count = this.#targets.count = standing.length;
    standing.forEach((one, index) => {
      this.#pieces.setMatrixAt(index, matrixOf(one.piece));
      this.#pieces.setColorAt(index, colourOf(one, bySupport));
      this.#targets.setMatrixAt(index, matrixOf(one.piece, PICK_PADDING_M));
    });
    this.#targets.computeBoundingSphere();
    this.#pieces.instanceMatrix.needsUpdate = true;
    if (this.#pieces.instanceColor) this.#pieces.instanceColor.needsUpdate = true;
    this.#drawSoon();
  }

  mark(marks: Mark[]): void {
    for (const model of this.#marks) model.visible = false;
    marks.forEach(({ piece, colour }, index) => {
      this.#marks[index] ??= new THREE.Mesh(
        CUBE,
        new THREE.MeshBasicMaterial({ transparent: true, opacity: 0.6 }),
      );
      const model = this.#marks[index];
      matrixOf(piece, 0.1).decompose(model.position, model.quaternion, model.scale);
      model.material.color.set(colour);
      model.visible = true;
      this.#world.add(model);
    });
    this.#drawSoon();
  }

  drop(pieces: Piece[]): void {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const sinceMs = performance.now();
    const fresh = pieces.map((piece) => ({ piece, sinceMs, spin: new THREE.Vector3().randomDirection() }));
    this.#falling = [...this.#falling, ...fresh].slice(-MAX_PIECES);
    this.#drawSoon();
  }

  /** The pointer is in shares of the canvas, from its top left. */
  pick([x, y]: [number, number]): Hit | undefined {
    const ray = new THREE.Raycaster();
    this.#camera.updateMatrixWorld();
    ray.setFromCamera(new THREE.Vector2(2 * x - 1, 1 - 2 * y), this.#camera);
    const [hit] = ray.intersectObjects([this.#targets, ...this.#land]);
    if (!hit?.face) return undefined;
    const [standing, normal] = [this.#standing[hit.instanceId ?? -1], hit.face.normal.clone()];
    if (standing) normal.transformDirection(matrixOf(standing.piece));
    return { point: hit.point, normal, id: standing?.id };
  }

  moveView(turnRad: number, riseM: number, nearer: number): void {
    const { position } = this.#camera;
    const { target } = this.#orbit;
    const offset = position.clone().sub(target).applyAxisAngle(THREE.Object3D.DEFAULT_UP, turnRad);
    target.y = Math.max(0, target.y + riseM);
    position.copy(target).addScaledVector(offset, 1 - nearer);
    this.#orbit.update();
  }

  end(): void {
    cancelAnimationFrame(this.#frame);
    this.#resizes.disconnect();
    this.#orbit.dispose();
    this.#renderer.dispose();
  }

  #resize(): void {
    const { clientWidth, clientHeight } = this.#renderer.domElement;
    if (!clientWidth || !clientHeight) return;
    this.#renderer.setDrawingBufferSize(clientWidth, clientHeight, Math.min(devicePixelRatio, 2));
    fitCamera(this.#camera, clientWidth, clientHeight);
    this.#drawSoon();
  }

  #drawSoon(): void {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#placeDebris(performance.now());
      this.#renderer.render(this.#world, this.#camera);
      if (this.#falling.length > 0) this.#drawSoon();
    });
  }

  #placeDebris(nowMs: number): void {
    this.#falling = this.#falling.filter(({ sinceMs }) => nowMs - sinceMs < FALL_S * 1000);
    this.#debris.count = this.#falling.length;
    const part = new THREE.Object3D();
    this.#falling.forEach(({ piece, sinceMs, spin }, index) => {
      const ageS = (nowMs - sinceMs) / 1000;
      matrixOf(piece).decompose(part.position, part.quaternion, part.scale);
      part.position.addScaledVector(spin, ageS);
      part.position.y = Math.max(0, part.position.y - (GRAVITY_M_PER_S2 * ageS * ageS) / 2);
      part.rotateOnWorldAxis(spin, 1.5 * ageS);
      part.scale.multiplyScalar(Math.min(1, 4 * (FALL_S - ageS)));
      part.updateMatrix();
      this.#debris.setMatrixAt(index, part.matrix);
    });
    this.#debris.instanceMatrix.needsUpdate = true;
  }
}
