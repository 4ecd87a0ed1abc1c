import { BaseSequencer } from "vitest/node";

const SLOW = /[\\/]test[\\/]slow[\\/]/;

/** vitest starts with the largest files. These are small and slow, and would be left to run alone at the end. */
export class SlowFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => Number(!SLOW.test(moduleId));
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}
