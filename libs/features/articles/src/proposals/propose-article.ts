import { conflict } from '#kernel';
import { demandJoined, leadsOf } from '#projects';
import { defineCommand, Handles, Text, WriteArgs, Writer, type Call } from '#verbs';
import { DeclareArticleArgs } from '../declaring/verbs.js';
import { Imprinter } from '../imprinting/imprinter.js';
import { ArticlePresenter } from '../presenter.js';
import { demandArticle, demandRevision } from '../queries.js';
import { propose, withdraw } from './decisions.js';
import { demandProposal, selectProposals } from './queries.js';
import { Proposal } from './views.js';

export const NOTE_BYTES = 4096;
/** The most proposals that one member can have waiting in a project, so that nobody fills a lead's inbox. */
const MAX_PENDING = 50;

export class ProposeArticleArgs extends DeclareArticleArgs {
  @Text({ optional: true, about: 'The declared article that yours should replace.' }) revises?: string;
  @Text({ optional: true, maxBytes: NOTE_BYTES }) note?: string;
}

export const ProposeArticle = defineCommand({
  name: 'propose_article',
  route: 'POST /v1/projects/{project_id}/proposals',
  title: 'Propose an article',
  description: "Asks the project's leads to add an article that you saved.",
  authority: 'share',
  args: ProposeArticleArgs,
  answer: Proposal,
  tool: { idempotent: true },
});

@Handles(ProposeArticle)
export class ProposeArticleHandler {
  constructor(
    private readonly writer: Writer,
    private readonly presenter: ArticlePresenter,
    private readonly imprinter: Imprinter,
  ) {}

  async execute(call: Call<ProposeArticleArgs>): Promise<Proposal> {
    const { project_id, article_id, revises, role, note } = call.args;
    const { result: id } = await this.writer.write(call, async (scene) => {
      const { sql, actor } = scene;
      const project = await demandJoined(scene, project_id);
      const draft = await demandArticle(scene, article_id);
      const target = revises ? (await demandArticle(scene, revises)).lineage : undefined;
      const terms = { project_id, decider_ids: await leadsOf(sql, project), article_id, revises, role };
      const made = propose(actor, terms, note, { draft: draft.lineage, target });
      await demandRevision(sql, draft, article_id);

      const pending = await selectProposals(
        sql,
        `proposer_id = $1 AND project_id = $2 AND status = 'pending'`,
        [actor.id, project_id],
      );
      const same = pending.find(
        (each) => each.article_id === article_id && each.revises === revises && each.role === role,
      );
      if (same) return { events: [], result: same.id };
      if (pending.length >= MAX_PENDING)
        throw conflict(
          `You have ${MAX_PENDING} proposals waiting in this project. Withdraw one, or wait for a lead.`,
        );
      return { events: [made], result: made.subject };
    });
    await this.imprinter.followSoon(article_id);
    return this.presenter.proposal(call, id);
  }
}

export class ProposalArgs extends WriteArgs {
  @Text() proposal_id!: string;
}

export const WithdrawProposal = defineCommand({
  name: 'withdraw_proposal',
  route: 'POST /v1/proposals/{proposal_id}/withdraw',
  title: 'Withdraw a proposal',
  description: 'Takes back a proposal of yours that is still pending.',
  authority: 'write',
  args: ProposalArgs,
  answer: Proposal,
});

@Handles(WithdrawProposal)
export class WithdrawProposalHandler {
  constructor(
    private readonly writer: Writer,
    private readonly presenter: ArticlePresenter,
  ) {}

  async execute(call: Call<ProposalArgs>): Promise<Proposal> {
    const { proposal_id: id } = call.args;
    await this.writer.record(call, async (scene) => withdraw(scene.actor, await demandProposal(scene, id)));
    return this.presenter.proposal(call, id);
  }
}
