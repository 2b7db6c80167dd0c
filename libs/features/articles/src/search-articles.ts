import { sortBy, uniqBy } from 'es-toolkit';
import { demandJoined } from '#projects';
import { PassageSearch, QUERY_BYTES } from '#recall';
import {
  defineQuery,
  Described,
  Handles,
  isId,
  ObjectList,
  Page,
  PageArgs,
  Pager,
  Text,
  type Call,
} from '#verbs';
import { ArticlePresenter } from './presenter.js';
import { isOwnDraft, readable, type Opened } from './queries.js';
import { ArticleSummary } from './views.js';

export class SearchArticlesArgs extends PageArgs {
  @Text({ optional: true, maxBytes: QUERY_BYTES }) query?: string;
  @Text({ optional: true, about: 'Only those declared there.' }) project_id?: string;
}

export class FoundArticle extends ArticleSummary {
  @Text({ optional: true, about: 'Its passage that matches the query best.' }) excerpt?: string;
  @Described({ type: 'number' }, { optional: true }) score?: number;
}

export class ArticleList extends Page {
  @ObjectList(FoundArticle) articles!: FoundArticle[];
}

export const SearchArticles = defineQuery({
  name: 'search_articles',
  route: 'GET /v1/articles',
  title: 'Search articles',
  description: "Finds your articles, your projects' and published ones. With no query, lists them.",
  authority: 'read',
  args: SearchArticlesArgs,
  answer: ArticleList,
  tool: {},
});

interface Found {
  opened: Opened;
  excerpt?: string;
  score?: number;
}

@Handles(SearchArticles)
export class SearchArticlesHandler {
  constructor(
    private readonly search: PassageSearch,
    private readonly presenter: ArticlePresenter,
  ) {}

  async execute(call: Call<SearchArticlesArgs>): Promise<ArticleList> {
    const { scene, args } = call;
    const pager = new Pager(args, [isId]);
    const projectId = args.project_id && (await demandJoined(scene, args.project_id)).id;
    const articles = (await readable(scene)).filter(
      ({ access }) => !projectId || access.declarations.some(({ project_id }) => project_id === projectId),
    );
    const found: Found[] = args.query
      ? await this.matching(call, args.query, articles)
      : articles.reverse().map((opened) => ({ opened }));

    const following = pager.listedAfter(found, ({ opened }) => opened.lineage.id);
    const { rows, page } = pager.cut(following, ({ opened }) => [opened.lineage.id]);
    const extras = new Map(rows.map(({ opened, ...extra }) => [opened.lineage.id, extra]));
    const summaries = await this.presenter.summaries(
      call,
      rows.map(({ opened }) => opened),
    );
    return { articles: summaries.map((each) => ({ ...each, ...extras.get(each.lineage_id) })), ...page };
  }

  private async matching({ scene }: Call, query: string, articles: Opened[]): Promise<Found[]> {
    const byHead = new Map(articles.map((opened) => [opened.lineage.head_id as string, opened]));
    const hits = await this.search.among(scene, query, new Set(byHead.keys()));
    const found = uniqBy(hits, ({ passage }) => passage.article_id).map(({ passage, score }) => ({
      opened: byHead.get(passage.article_id) as Opened,
      excerpt: passage.content,
      score,
    }));
    // A draft often matches as well as the article that it would replace, and a caller takes the first.
    return sortBy(found, [({ opened }) => Number(isOwnDraft(opened))]);
  }
}
