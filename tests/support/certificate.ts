import { KeyObject, webcrypto } from 'node:crypto';
import { SubjectAlternativeNameExtension, X509CertificateGenerator } from '@peculiar/x509';

/** A self-signed certificate for a test's own https server. */
export async function certificateFor(...names: string[]) {
  const signingAlgorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
  const keys = await webcrypto.subtle.generateKey(signingAlgorithm, true, ['sign', 'verify']);
  const extensions = [new SubjectAlternativeNameExtension(names.map((value) => ({ type: 'dns' as const, value })))];
  const params = { name: 'CN=test server', signingAlgorithm, keys: keys as CryptoKeyPair, extensions };
  const cert = (await X509CertificateGenerator.createSelfSigned(params, webcrypto as Crypto)).toString('pem');
  return { cert, key: String(KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' })) };
}
