import { useElementSize } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import classes from './drawing.module.css';
import { colorOf, type Labeller } from './labels.js';
import { edgesOf, type Moment, type Spell } from './moments.js';

const AXIS = 54;
const ROW = 38;
const BAR = 24;
const ARROW = 10;
const INSET = 6;
const MIN_COLUMN = 104;
const KNOWN_WIDTH = 164;

const middleOf = (row: number): number => AXIS + (row + 0.5) * ROW;

function KnownAxis({ moments, label }: { moments: Moment[]; label: Labeller }): ReactNode {
  return (
    <>
      <text y={12} className={classes.strong}>
        Known to Engram ↓
      </text>
      {moments.map(({ knownFrom, change }, row) => (
        <g key={knownFrom} transform={`translate(0 ${middleOf(row)})`}>
          <text y={-3} className={classes.strong}>
            {change}
          </text>
          <text y={11}>{label(knownFrom).join(', ')}</text>
        </g>
      ))}
    </>
  );
}

/** Draws one spell. One with no end finishes in an arrow. */
function Bar({ spell, left, right }: { spell: Spell; left: number; right: number }): ReactNode {
  const color = `--mantine-color-${colorOf(spell.version)}`;
  const shoulder = spell.to ? right : right - ARROW;
  return (
    <>
      <path
        d={`M${left} ${-BAR / 2}H${shoulder}L${right} 0L${shoulder} ${BAR / 2}H${left}Z`}
        fill={`var(${color}-light)`}
        stroke={`var(${color}-outline)`}
      />
      <text x={left + INSET} y={4} className={classes.strong}>
        v{spell.version}
      </text>
    </>
  );
}

/** Instants are spaced evenly and not to scale, so that seconds and months can stand side by side. */
export function Drawing({ moments, label }: { moments: Moment[]; label: Labeller }): ReactNode {
  const { ref, width: room } = useElementSize();
  const [openedAt] = useState(() => new Date().toISOString());
  const edges = edgesOf(moments);
  const width = Math.max(Math.floor(room), KNOWN_WIDTH + edges.length * MIN_COLUMN);
  const column = (width - KNOWN_WIDTH) / Math.max(edges.length, 1);
  const xOf = (at: string): number => KNOWN_WIDTH + edges.indexOf(at) * column;
  const height = AXIS + moments.length * ROW + INSET;
  const now = [openedAt, ...moments.map(({ knownFrom }) => knownFrom)].sort().at(-1) as string;
  const lastPassed = edges.findLast((edge) => edge <= now);
  const nowX = lastPassed && moments.at(-1)?.spells.length !== 0 && xOf(lastPassed) + column * 0.7;
  return (
    <div ref={ref} className={classes.frame} tabIndex={0} role="img" aria-label="The versions on both clocks">
      <svg width={width} height={height} aria-hidden>
        <KnownAxis moments={moments} label={label} />
        <text x={KNOWN_WIDTH} y={12} className={classes.strong}>
          Held in the world →
        </text>
        {edges.map((edge) => (
          <g key={edge} transform={`translate(${xOf(edge)} 0)`}>
            <line y1={22} y2={height} />
            {label(edge).map((part, line) => (
              <text key={line} x={INSET} y={32 + line * 14}>
                {part}
              </text>
            ))}
          </g>
        ))}
        {moments.map(({ knownFrom, spells }, row) => (
          <g
            key={knownFrom}
            transform={`translate(0 ${middleOf(row)})`}
            className={row < moments.length - 1 ? classes.outdated : undefined}
          >
            {spells.map((spell, at) => (
              <Bar
                key={at}
                spell={spell}
                left={xOf(spell.from) + 1}
                right={(spell.to ? xOf(spell.to) : width) - 2}
              />
            ))}
          </g>
        ))}
        {nowX && (
          <g transform={`translate(${nowX} ${middleOf(moments.length - 1)})`}>
            <circle r={3} cx={-8} />
            <text y={4} className={classes.strong}>
              now
            </text>
          </g>
        )}
      </svg>
    </div>
  );
}
