/** A bar over the canvas that names each map or plan under way, with a button to cancel it. */

import { cancelJob, runningJobs } from "../client/jobs.mjs";
import { t } from "../portable/words.mjs";
import { button, element } from "./dom.mjs";

/** The style sheet keeps a row out of sight for a moment, so a quick job shows none. */
export function drawJobBar() {
  const bar =
    document.getElementById("oslona-jobs") ??
    document.body.appendChild(element("div", { id: "oslona-jobs", role: "status" }));
  const wanted = new Set(runningJobs());
  for (const row of bar.querySelectorAll("p")) {
    const method = runningJobs().find(it => it === row.dataset.method);
    if (method) wanted.delete(method);
    else row.remove();
  }
  for (const method of wanted) {
    const cancel = button(t("Job.cancel"), () => cancelJob(method));
    bar.append(element("p", { "data-method": method }, t(`Job.${method}`), cancel));
  }
}
