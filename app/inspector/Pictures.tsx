import { ChevronLeft, ChevronRight } from 'lucide-react'
import { useMemo, useState, type ReactNode } from 'react'
import { formatScalar, type Scalar } from '../../src/math/scalar.ts'
import { lengthOf, type Shape } from '../../src/model/values.ts'
import { placeOf } from '../outputs/places.ts'
import { IconButton } from '../ui/Button.tsx'
import { GreyCanvas } from './GreyCanvas.tsx'
import { endsOf, residueShades, shadesOf } from './shades.ts'
import './pictures.css'

interface PicturesProps {
  shape: Shape
  /** Each may go on past the matrix, as the slots of a ciphertext do. */
  values: readonly Scalar[] | null
  expected: readonly Scalar[] | null
  /** The values were never encrypted. */
  isClear?: boolean
  /** For a picture of the ciphertext itself. Its place is held while `coefficients` is null. */
  outside?: { coefficients: readonly bigint[] | null; prime: bigint }
}

/** An image in shades of grey, or one of a stack of them. Both sides share one scale, so that a wrong value looks wrong. */
export function Pictures({ shape, values, expected, isClear, outside }: PicturesProps): ReactNode {
  const stack = shape.slice(0, -2)
  const columns = shape[shape.length - 1]
  const length = shape[shape.length - 2] * columns
  const count = lengthOf(stack)
  const [chosen, choose] = useState(0)
  const index = Math.min(chosen, count - 1)
  const { ends, found, wanted } = useMemo(() => {
    const image = (side: readonly Scalar[]): Scalar[] =>
      side.slice(index * length, (index + 1) * length)
    const scale = endsOf(image(expected ?? values ?? []))
    const [found, wanted] = [values, expected].map((side) => side && shadesOf(image(side), scale))
    return { ends: scale, found, wanted }
  }, [values, expected, length, index])
  const residues = outside?.coefficients && residueShades(outside.coefficients, outside.prime)
  return (
    <div className="pictures">
      {outside && (
        <Picture
          caption="ciphertext"
          shades={residues ?? null}
          columns={Math.ceil(Math.sqrt(residues?.length ?? 1))}
        />
      )}
      {found && (
        <Picture caption={isClear ? 'clear' : 'decrypted'} shades={found} columns={columns} />
      )}
      {wanted && !isClear && <Picture caption="expected" shades={wanted} columns={columns} />}
      <div className="small muted pictures-legend">
        {count > 1 && (
          <div className="row">
            <IconButton
              icon={ChevronLeft}
              label="Previous image"
              disabled={index === 0}
              onClick={() => choose(index - 1)}
            />
            <span>
              [{placeOf(index, stack)}], {index + 1} of {count}
            </span>
            <IconButton
              icon={ChevronRight}
              label="Next image"
              disabled={index === count - 1}
              onClick={() => choose(index + 1)}
            />
          </div>
        )}
        <p>
          From {formatScalar(ends.black, 4)} (black) to {formatScalar(ends.white, 4)} (white).
          {outside && ' The ciphertext is what a server sees.'}
        </p>
      </div>
    </div>
  )
}

interface PictureProps {
  caption: string
  shades: Uint8ClampedArray | null
  columns: number
}

function Picture({ caption, shades, columns }: PictureProps): ReactNode {
  return (
    <figure>
      <div className="picture">{shades && <GreyCanvas shades={shades} columns={columns} />}</div>
      <figcaption className="small muted">{caption}</figcaption>
    </figure>
  )
}
