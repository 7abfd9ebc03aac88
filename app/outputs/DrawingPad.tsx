import { Eraser } from 'lucide-react'
import { useEffect, useRef, type PointerEvent, type ReactNode } from 'react'
import { attempt, FileFault } from '../../src/formats/fault.ts'
import { readNpy, writeNpy } from '../../src/formats/numpy/npy.ts'
import { runAll } from '../state/running.ts'
import { currentSource, editSource } from '../state/workspace.ts'
import { Button } from '../ui/Button.tsx'
import { DRAWING_FILE } from './picture-shape.ts'

// As in MNIST: the ink fits a box of 20 pixels, and its centre of mass is the middle of 28.
const [SIDE, BOX] = [28, 20]
const [PAD, PEN] = [280, 22]

type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D

/** The ink is white, so its opacity is the pixel. */
function inkOf(context: Context, side: number): { x: number; y: number; ink: number }[] {
  const { data } = context.getImageData(0, 0, side, side)
  return Array.from({ length: side * side }, (_, at) => ({
    x: at % side,
    y: Math.floor(at / side),
    ink: data[4 * at + 3] / 255,
  }))
}

function centred(pad: CanvasRenderingContext2D): Float64Array {
  const inked = inkOf(pad, PAD).filter(({ ink }) => ink > 0)
  const small = new OffscreenCanvas(SIDE, SIDE).getContext('2d')
  if (!small || inked.length === 0) return new Float64Array(SIDE * SIDE)
  const [across, down] = (['x', 'y'] as const).map((axis) => {
    const places = inked.map((pixel) => pixel[axis]).sort((a, b) => a - b)
    const centre = places.reduce((a, b) => a + b) / places.length
    return { centre, extent: places[places.length - 1] - places[0] + 1 }
  })
  const scale = BOX / Math.max(across.extent, down.extent)
  const [left, top] = [across, down].map(({ centre }) => SIDE / 2 - centre * scale)
  small.imageSmoothingQuality = 'high'
  small.drawImage(pad.canvas, left, top, PAD * scale, PAD * scale)
  return Float64Array.from(inkOf(small, SIDE), ({ ink }) => ink)
}

function show(pad: CanvasRenderingContext2D, file: Uint8Array): void {
  const cell = PAD / SIDE
  pad.clearRect(0, 0, PAD, PAD)
  Array.from(readNpy(file).values, Number).forEach((ink, at) => {
    pad.fillStyle = `rgb(255 255 255 / ${ink})`
    pad.fillRect((at % SIDE) * cell, Math.floor(at / SIDE) * cell, cell, cell)
  })
}

/** Nothing for a file of that name that is no such drawing, since a stroke would replace it. */
export function DrawingPad({ file }: { file: Uint8Array }): ReactNode {
  const array = attempt(() => readNpy(file))
  return (
    !(array instanceof FileFault) && array.shape.join() === `${SIDE},${SIDE}` && <Pad file={file} />
  )
}

/** Each stroke replaces the workspace's drawing, and runs the program. */
function Pad({ file }: { file: Uint8Array }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null)
  /** The file that the strokes on the pad made; any other is wiped by the first stroke. */
  const drawn = useRef<Uint8Array | null>(null)
  const pad = (): CanvasRenderingContext2D | null =>
    canvas.current?.getContext('2d', { willReadFrequently: true }) ?? null
  useEffect(() => {
    const context = pad()
    if (context && file !== drawn.current) show(context, file)
  }, [file])

  function draw(event: PointerEvent<HTMLCanvasElement>): void {
    const [context, { currentTarget, pointerId }] = [pad(), event]
    if (!context) return
    if (event.type === 'pointerdown') {
      currentTarget.setPointerCapture(pointerId)
      if (file !== drawn.current) context.clearRect(0, 0, PAD, PAD)
      Object.assign(context, {
        lineWidth: PEN,
        lineCap: 'round',
        lineJoin: 'round',
        strokeStyle: 'white',
      })
      context.beginPath()
    } else if (!currentTarget.hasPointerCapture(pointerId)) return
    const { left, top, width } = currentTarget.getBoundingClientRect()
    context.lineTo(((event.clientX - left) * PAD) / width, ((event.clientY - top) * PAD) / width)
    context.stroke()
  }

  function finish(): void {
    const context = pad()
    if (!context) return
    const source = currentSource()
    drawn.current = writeNpy([SIDE, SIDE], centred(context))
    editSource({ ...source, files: new Map(source.files).set(DRAWING_FILE, drawn.current) })
    void runAll()
  }

  return (
    <li className="output drawing" aria-label="Drawing">
      <canvas
        ref={canvas}
        width={PAD}
        height={PAD}
        aria-label="Draw a digit here"
        onPointerDown={draw}
        onPointerMove={draw}
        onLostPointerCapture={finish}
      />
      <div className="stack">
        <strong>Draw a digit</strong>
        <p className="small muted">It is encrypted, and read, when you lift the pen.</p>
        <Button icon={Eraser} onClick={() => pad()?.clearRect(0, 0, PAD, PAD)}>
          Clear
        </Button>
      </div>
    </li>
  )
}
