const PATHS = {
  overview: 'M3 17h14M5.500 14V9M10 14V3M14.500 14V7',
  review: 'M5 17V3h10l-2.500 3.500L15 10H5',
  playground: 'M6 4l10 6-10 6z',
  conversations: 'M3 4h14v10H8l-3.500 3v-3H3z',
  workflows: 'M3 5h1M7 5h10M6 10h1M10 10h7M3 15h1M7 15h10',
  inbox: 'M3 11l2-7h10l2 7v5H3zM3 11h4l1 2h4l1-2h4',
  monitor: 'M2 10h4l2.500-6 3 12 2.500-6h4',
  learning: 'M10 17v-7M10 12C6 12 4 10 4 6c4 0 6 2 6 6zM10 10c0-4 2-6 6-6 0 4-2 6-6 6z',
  keys: 'M9 13a3 3 0 1 1-6 0 3 3 0 0 1 6 0zM8.200 10.800L16 3M13 6l2.500 2.500',
  theme: 'M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM10 3v14M13 5v10',
  leave: 'M8 4H4v12h4M8 10h9M14 7l3 3-3 3',
};

/** A small drawing beside a word. */
export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg className="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
