// How a room behaves.

import { POLICIES } from "../generated/constants.ts";
import type { Room } from "../online/wire.ts";

/** A sort of room from a later release is taken for a private one, as the engine takes it. */
export function policyOf({ access }: Room["charter"]): (typeof POLICIES)[keyof typeof POLICIES] {
  return POLICIES[access] ?? POLICIES.private;
}
