import { describe } from 'vitest';
import { spain, table, us } from '../../test/values.ts';

describe('money', () => {
  table('money', us, [
    ['1,250.50', 1250.5],
    ['1.250,50', 1250.5],
    ['1,250', 1250],
    ['1.250', { doubt: [1.25, 1250] }],
    ['$1.2k', 1200],
    ['twelve hundred', 1200],
    ['a hundred and five bucks', 105],
    ['two thousand five hundred', 2500],
    ['1.5 million', 1500000],
    ['20 dollars and 5 cents', 20.05],
    ['99 cents', 0.99],
    ['$.50', 0.5],
    ['USD 40', 40],
    ['USD40', 40],
    ['40USD', 40],
    ['1 250', 1250],
    ['1,25,000', 125000],
    ['a grand', 1000],
    ['two and a half thousand', 2500],

    ['５０', 50],
    ['€50', { doubt: 'other-currency' }],
    ['$50 CAD', { doubt: 'other-currency' }],
    ['50 pesos', { doubt: 'other-currency' }],
    ['-50', undefined],
    ['-$50', undefined],
    ['$-50', undefined],
    ['minus 50', undefined],
    ['50-80', undefined],
    ['50 to 80', { doubt: [50, 80] }],
    ['two fifty', { doubt: [2, 50] }],
    ['50%', undefined],
    ['over 50', undefined],
    ['$5m', undefined],
    ['1e5', undefined],
    ['10.999', { doubt: [11, 10999] }],
    ['1,2,3', undefined],
    ['99999999999999999999', undefined],
    ['a few hundred', undefined],
    ['half a million', undefined],
    ['50 bitcoin', undefined],
  ]);
  table('money', spain, [
    ['1.250', 1250],
    ['1.250,50 €', 1250.5],
    ['1,250', { doubt: [1.25, 1250] }],
    ['1250.5', 1250.5],
    ['mil doscientos cincuenta euros', 1250],
    ['treinta y cinco', 35],
    ['dos millones de euros', 2000000],
    ['veinte euros con cincuenta', 20.5],
    ['fifty', 50],
    ['50 dólares', { doubt: 'other-currency' }],
  ]);
  table('money', { ...us, locale: 'es-MX', currency: 'MXN' }, [
    ['$1,250', 1250],
    ['50 pesos', 50],
    ['50 dólares', { doubt: 'other-currency' }],
  ]);
});

describe('numbers', () => {
  table('number', us, [
    ['-3.5', -3.5],
    ['1.250', 1.25],
    ['three point one four', 3.14],
    ['two and a half', 2.5],
  ]);
  table('integer', us, [
    ['twenty-one', 21],
    ['just one', 1],
    ['2.5', undefined],
    ['1.000', undefined],
    ['none', 0],
    ['a dozen', 12],
    ['221B', undefined],
  ]);
  table('integer', spain, [
    ['una', 1],
    ['1.000', 1000],
  ]);
});

describe('currency', () => {
  table('currency', us, [
    ['eur', 'EUR'],
    ['in pounds please', 'GBP'],
    ['€', 'EUR'],
    ['Canadian dollars', 'CAD'],
    ['dollars', 'USD'],
    ['¥', { doubt: ['JPY', 'CNY'] }],
    ['all', undefined],
    ['XYZ', undefined],
    ['Swedish krona', 'SEK'],
    ['Colombian pesos', 'COP'],
  ]);
});
