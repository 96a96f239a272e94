import { Controller } from '@nestjs/common';
import { type ApplyReport, configApi, configFileSchema, type ConfigVersion, type Page } from '#contracts';
import { type RequestTo, Serves } from '#service';
import { ConfigurationService } from './configuration.service.js';
import { VersionsService } from './versions.service.js';

@Controller()
export class ConfigController {
  private fileSchema: object | undefined;

  constructor(
    private readonly configuration: ConfigurationService,
    private readonly versions: VersionsService,
  ) {}

  @Serves(configApi.apply)
  apply({ caller, body, query }: RequestTo<typeof configApi.apply>): Promise<ApplyReport> {
    const { prune, dry_run: dryRun, if_version: ifVersion } = query;
    return this.configuration.apply(caller, body, { prune, dryRun, ifVersion });
  }

  @Serves(configApi.export)
  export({ caller, query }: RequestTo<typeof configApi.export>): Promise<object> {
    return this.versions.export(caller, query);
  }

  @Serves(configApi.schema)
  schema(): object {
    return (this.fileSchema ??= configFileSchema());
  }

  @Serves(configApi.listVersions)
  listVersions({ caller, query }: RequestTo<typeof configApi.listVersions>): Promise<Page<ConfigVersion>> {
    return this.versions.list(caller, query.cursor, query.limit);
  }

  @Serves(configApi.getVersion)
  getVersion({ caller, params }: RequestTo<typeof configApi.getVersion>): Promise<ConfigVersion> {
    return this.versions.show(caller, params.version);
  }

  @Serves(configApi.rollBack)
  rollBack({ caller, params, query }: RequestTo<typeof configApi.rollBack>): Promise<ApplyReport> {
    const { dry_run: dryRun, if_version: ifVersion, restore_secrets: restoreSecrets } = query;
    return this.versions.rollBack(caller, params.version, { dryRun, ifVersion, restoreSecrets });
  }
}
