import { InvalidArgumentError, Option } from 'commander';

export function assetsUrlOption(): Option {
  const help = 'where the --out folder will be served, to make the links of summary.md absolute';
  return new Option('--assets-url <url>', help).argParser((text) => {
    const url = URL.canParse(text) ? new URL(text) : undefined;
    if (!url || !/^https?:$/.test(url.protocol))
      throw new InvalidArgumentError('It must start with https:// or http://.');
    if (url.username || url.password) throw new InvalidArgumentError('Leave out the login: the summary is public.');
    return url.href;
  });
}
