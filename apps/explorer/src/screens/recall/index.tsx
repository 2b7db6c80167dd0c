import { Waypoints } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { afterErasure } from '../../api/cache.js';
import { useRead } from '../../api/hooks.js';
import { Loaded } from '../../parts/loaded.js';
import { Empty, Screen } from '../../parts/screen.js';
import { AnswerView } from './answer.js';
import { argsOf, isAskable, type Question } from './question.js';
import { QuestionForm } from './question-form.js';

const UNASKED: Question = { text: '', situation: {} };

/** The last question, which brings the answer back after a visit to a result. The address may hold no text. */
let lastAsked = UNASKED;

// The question may name what was erased, and asking it again would put that back on record.
afterErasure(() => (lastAsked = UNASKED));

export default function Recall(): ReactNode {
  const [draft, setDraft] = useState(lastAsked);
  const [asked, setAsked] = useState(lastAsked);
  useEffect(() => void (lastAsked = asked), [asked]);
  const answer = useRead('recall', argsOf(asked), { enabled: isAskable(asked) });

  function ask(question: Question): void {
    if (question === asked && isAskable(asked)) void answer.refetch();
    setDraft(question);
    setAsked(question);
  }

  return (
    <Screen
      title="Recall"
      about="Ask as if in any situation, at any time. Asking here strengthens no memory."
    >
      <QuestionForm value={draft} onChange={setDraft} onAsk={ask} />
      {isAskable(asked) ? (
        <Loaded query={answer}>
          {(found) => <AnswerView answer={found} onAmend={(change) => ask({ ...asked, ...change })} />}
        </Loaded>
      ) : (
        <Empty icon={Waypoints} title="Ask what an agent would ask">
          Type a question and press Enter. You see what comes back, why, and the names that led from one
          memory to the next.
        </Empty>
      )}
    </Screen>
  );
}
