/**
 * Names the steps that the user did not name: `t5` is the fifth. Where the program has such names
 * of its own, they start with `t_` instead, and so on.
 */
export function unnamedStepNamer(userNames: readonly string[]): (step: number) => string {
  let prefix = 't'
  const collides = (name: string): boolean => name.replace(/\d+$/, '') === prefix && name !== prefix
  while (userNames.some(collides)) prefix += '_'
  return (step) => `${prefix}${step + 1}`
}
