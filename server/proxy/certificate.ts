import { createHash, generateKeyPairSync, webcrypto } from 'node:crypto';
import { createSecureContext, type SecureContext } from 'node:tls';

const CURVE = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

/**
 * The certificate with which the gateway ends TLS. Its key stays in this process's memory. A browser that is told to
 * trust the key checks no name, so one certificate serves every host.
 */
export class Certificate {
  private readonly keys = generateKeyPairSync('ec', { namedCurve: CURVE.namedCurve });
  private readonly spki = this.keys.publicKey.export({ type: 'spki', format: 'der' });
  private made?: Promise<SecureContext>;

  /** Unlike `ignoreHTTPSErrors`, this lets a service worker register. */
  get chromiumFlag(): string {
    return `--ignore-certificate-errors-spki-list=${createHash('sha256').update(this.spki).digest('base64')}`;
  }

  /** Made at first use, so that an app on plain http does not wait for the library to load. */
  context(): Promise<SecureContext> {
    return (this.made ??= this.make());
  }

  private async make(): Promise<SecureContext> {
    const { X509CertificateGenerator } = await import('@peculiar/x509');
    const { privateKey } = this.keys;
    const { subtle } = webcrypto;
    const keys = {
      publicKey: await subtle.importKey('spki', this.spki, CURVE, true, ['verify']),
      privateKey: await subtle.importKey('jwk', privateKey.export({ format: 'jwk' }), CURVE, false, ['sign']),
    } as CryptoKeyPair;
    const params = { name: 'CN=holdframe gateway', signingAlgorithm: CURVE, keys };
    const certificate = await X509CertificateGenerator.createSelfSigned(params, webcrypto as Crypto);
    const key = privateKey.export({ type: 'pkcs8', format: 'pem' });
    return createSecureContext({ key, cert: certificate.toString('pem') });
  }
}
