/** The programs of `examples/`, without `.he`, in the order in which to read them. */
export const CONTENTS = {
  Basics: [
    'formula',
    'order-total',
    'encoders',
    'levels',
    'powers',
    'rescaling',
    'rotations',
    'serialization',
    'payroll',
  ],
  'Models and images': [
    'digit-reader',
    'wine-classifier',
    'credit-score',
    'digit-network',
    'training',
    'cosine-search',
    'nearest-match',
    'image-filter',
  ],
  'Tables and lists': [
    'salary-statistics',
    'payroll-report',
    'private-lookup',
    'set-membership',
    'sealed-bids',
    'vote-tally',
  ],
  Mistakes: ['mistakes/noise', 'mistakes/wrap-around', 'mistakes/scales', 'mistakes/wrong-key'],
} as const satisfies Record<string, string[]>

export type Group = keyof typeof CONTENTS

export const GROUPS = Object.keys(CONTENTS) as Group[]
