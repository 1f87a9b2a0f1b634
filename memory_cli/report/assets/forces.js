// Lay a graph out: links pull, all nodes push, and a weak pull holds the islands together.
// Nothing is random, so the same store always gives the same map.

const ROUNDS = 220;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** A place [x, y] within 0..1 for each of `count` nodes. `pairs` are the linked ones. */
function layOut(count, pairs, aspect) {
  const onSpiral = (turn) => (_, at) => Math.sqrt(at + 0.5) * turn(at * GOLDEN_ANGLE);
  const xs = Float64Array.from({ length: count }, onSpiral(Math.cos));
  const ys = Float64Array.from({ length: count }, onSpiral(Math.sin));
  const degrees = new Float64Array(count);
  for (const end of pairs.flat()) degrees[end]++;

  for (let round = 0; round < ROUNDS; round++) {
    const forceX = xs.map((x) => (-0.35 * x) / aspect);
    const forceY = ys.map((y) => -0.35 * y * aspect);
    const push = (a, b, strength) => {
      const dx = (xs[a] - xs[b]) * strength;
      const dy = (ys[a] - ys[b]) * strength;
      forceX[a] += dx;
      forceY[a] += dy;
      forceX[b] -= dx;
      forceY[b] -= dy;
    };
    const squared = (a, b) => (xs[a] - xs[b]) ** 2 + (ys[a] - ys[b]) ** 2 + 1e-4;
    for (let a = 0; a < count; a++) {
      for (let b = 0; b < a; b++) push(a, b, 1 / squared(a, b));
    }
    // Links between hubs pull less, or a wiki's core would shrink to a knot.
    for (const [a, b] of pairs) {
      push(a, b, (-0.6 * Math.sqrt(squared(a, b))) / Math.min(degrees[a], degrees[b]));
    }
    const stride = 0.01 + 0.25 * Math.sqrt(count) * (1 - round / ROUNDS) ** 2;
    for (let at = 0; at < count; at++) {
      const step = Math.min(0.2, stride / Math.hypot(forceX[at], forceY[at]));
      xs[at] += forceX[at] * step;
      ys[at] += forceY[at] * step;
    }
  }
  // Both sides have one least span, so that a lone pair is not stretched into the corners.
  const fit = (values) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return (at) => 0.5 + (values[at] - (low + high) / 2) / Math.max(high - low, 4);
  };
  const [fitX, fitY] = [fit(xs), fit(ys)];
  return Array.from({ length: count }, (_, at) => [fitX(at), fitY(at)]);
}
