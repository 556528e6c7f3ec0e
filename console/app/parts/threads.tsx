const COUNT = 15;
const LIFTED = [2, 3, 7, 10, 11];

/** The emblem: a loom's threads, of which the heddle lifts only those needed for this pass. */
export function Threads() {
  const paths = Array.from({ length: COUNT }, (_, index) => {
    const [y, lifted] = [40 + index * 4, LIFTED.includes(index)];
    const top = y - 26 - index * 1.5;
    return { lifted, d: lifted ? `M0 ${y}C70 ${y} 100 ${top} 160 ${top}S250 ${y} 320 ${y}` : `M0 ${y}H320` };
  });
  return (
    <svg className="threads" viewBox="0 0 320 100" aria-hidden="true">
      {paths.map(({ d, lifted }) => (
        <path key={d} d={d} className={lifted ? 'lifted' : undefined} />
      ))}
      <path className="heddle" d="M160 8V46" />
    </svg>
  );
}
