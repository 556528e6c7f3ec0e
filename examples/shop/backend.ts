// Stand-ins for the shop's own systems. They forget every change when the process ends.

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);

export const customers = [
  { id: '1', email: 'ada@example.com', code: '246810' },
  { id: '2', email: 'ben@example.com', code: '135790' },
];

export const orders = [
  { id: 'A-101', customer: '1', item: 'Rain jacket', total: 89, status: 'delivered', date: daysAgo(5) },
  { id: 'A-102', customer: '1', item: 'Tent', total: 420, status: 'delivered', date: daysAgo(12) },
  { id: 'A-103', customer: '1', item: 'Head torch', total: 34, status: 'on its way', date: daysAgo(-2) },
  { id: 'B-201', customer: '2', item: 'Walking boots', total: 140, status: 'delivered', date: daysAgo(3) },
  { id: 'B-202', customer: '2', item: 'Wool socks', total: 18, status: 'delivered', date: daysAgo(45) },
];

/** The sizes in stock, by item. */
export const stock = new Map([
  ['Rain jacket', ['Small', 'Medium', 'Large']],
  ['Walking boots', ['8', '9', '11']],
]);
