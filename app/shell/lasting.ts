import { useEffect, useState } from 'react'

const FLICKER_MS = 250

/** True once a condition has held for a moment, so that quick runs do not make the page flicker. */
export function useLasting(condition: boolean, ms = FLICKER_MS): boolean {
  const [lasted, setLasted] = useState(false)
  useEffect(() => {
    if (!condition) return
    const timer = setTimeout(() => setLasted(true), ms)
    return () => {
      clearTimeout(timer)
      setLasted(false)
    }
  }, [condition, ms])
  return condition && lasted
}
