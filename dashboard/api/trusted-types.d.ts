/** TypeScript's own declarations lack Trusted Types, and take only text where those go. */
interface ScriptPolicy {
  createScriptURL(address: string): string;
}

interface Window {
  trustedTypes?: {
    createPolicy(name: string, rules: ScriptPolicy): ScriptPolicy;
  };
}
