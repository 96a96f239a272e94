import { Controller } from '@nestjs/common';
import { Answers, type Arrival, Drains } from '#broker';
import {
  TEMPLATE_PATTERN,
  type TemplateAnswer,
  type TemplateQuestion,
  THROUGHPUT_PATTERN,
  type ThroughputAnswer,
  type ThroughputQuestion,
} from '#contracts';
import { TemplateLookup } from '../templates/template-lookup.js';
import { AccountNotices } from './account-notices.js';
import { NumberWatch } from './number-watch.js';

@Controller()
export class AccountsController {
  constructor(
    private readonly notices: AccountNotices,
    private readonly templates: TemplateLookup,
    private readonly numbers: NumberWatch,
  ) {}

  @Drains('relevo.accounts')
  store(arrivals: Arrival[]): Promise<void> {
    return this.notices.accept(arrivals);
  }

  @Answers(TEMPLATE_PATTERN)
  template(question: TemplateQuestion): Promise<TemplateAnswer> {
    return this.templates.answer(question);
  }

  @Answers(THROUGHPUT_PATTERN)
  throughput({ bot_id }: ThroughputQuestion): Promise<ThroughputAnswer> {
    return this.numbers.throughputsOf(bot_id);
  }
}
