// The view of a site before the player moves it.

import { PerspectiveCamera, Vector3 } from "three";

export const FIRST_TARGET = new Vector3(1, 3, -1);

export function firstCamera(): PerspectiveCamera {
  const camera = new PerspectiveCamera(45, 1, 0.5, 400);
  camera.position.set(9, 13, 22);
  camera.lookAt(FIRST_TARGET);
  return camera;
}

/** A tall canvas gets a wider lens. */
export function fitCamera(camera: PerspectiveCamera, width: number, height: number): void {
  camera.aspect = width / height;
  camera.fov = camera.aspect < 1 ? 60 : 45;
  camera.updateProjectionMatrix();
}
