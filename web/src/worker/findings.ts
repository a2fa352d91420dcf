// Filters and groups a report's findings, of which there may be too many for the page to hold.
import type { Finding } from "../../../npm/src/generated/reports.js";
import type { FindingFilter, FindingGroup } from "../protocol.js";

const LISTED_STEPS = 100;

function namesIn(finding: Finding): (string | undefined)[] {
  const steps = finding.path ?? [];
  const sites = finding.sites ?? [];
  return [finding.code, finding.graph, finding.value]
    .concat(finding.nodes)
    .concat(steps.flatMap(({ from, via }) => [from, via?.node]))
    .concat(sites.map(({ node }) => node))
    .concat(
      finding.values?.map(({ name }) => name),
      finding.message,
    );
}

export function matching(findings: readonly Finding[], { severities, text }: FindingFilter): Finding[] {
  const wanted = text.toLowerCase();
  return findings.filter(
    (finding) =>
      severities.includes(finding.severity) &&
      (wanted === "" || namesIn(finding).some((name) => name?.toLowerCase().includes(wanted))),
  );
}

export function groupsOf(findings: readonly Finding[]): FindingGroup[] {
  const groups = new Map<string, FindingGroup>();
  for (const { code, severity } of findings) {
    const group = groups.get(`${severity} ${code}`) ?? { code, severity, total: 0 };
    group.total++;
    groups.set(`${severity} ${code}`, group);
  }
  return [...groups.values()];
}

/** Without the long lists, which the page does not show. */
export function abridged(finding: Finding): Finding {
  const path = finding.path && finding.path.length > LISTED_STEPS ? finding.path.slice(-1) : finding.path;
  return { ...finding, nodes: [], node_indices: [], path };
}
