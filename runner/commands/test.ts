import type { Command } from 'commander';

const HELP = `
Example:
  holdframe test e2e/send.race.spec.ts --project chromium

It is for a project whose own Playwright skips the tests that need holdframe. The arguments, the output and the exit
code are those of \`playwright test\`.`;

export function addTest(program: Command): void {
  program
    .command('test')
    .description("run `playwright test`, on holdframe's own Playwright where the project's will not do")
    .argument('[argument...]', 'as for `playwright test`')
    .option('-c, --config <file>', "Playwright's config")
    .allowUnknownOption()
    .addHelpText('after', HELP)
    .action(async (args: string[], { config }: { config?: string }) => {
      const { runPlain } = await import('../playwright/plain.js');
      process.exitCode = await runPlain(config, args);
    });
}
