// Starts the page. It is live if `ndlife view` served it, and otherwise holds a recorded run.
import {setUpAxesPanel} from "./axes_panel.js";
import {setUpCutPanel} from "./cut_panel.js";
import {showError} from "./dom.js";
import {setUpDrawing} from "./drawing.js";
import {LiveSource} from "./live_source.js";
import {setUpLookPanel} from "./look_panel.js";
import {setUpNavigation} from "./navigation.js";
import {setUpObjectsPanel} from "./objects_panel.js";
import {setUpPlayback} from "./playback.js";
import {setUpReadout} from "./readout.js";
import {RecordedSource} from "./recorded_source.js";
import {setUpSaving} from "./saving.js";
import {readSettings} from "./settings.js";
import {Viewer} from "./viewer.js";
import {setUpWorldPanel} from "./world_panel.js";

async function start() {
    const settings = readSettings(), live = settings.isRecording ? null : new LiveSource();
    document.body.classList.add(live ? "is-live" : "is-recorded");
    const source = live ?? new RecordedSource(settings.speed);
    const viewer = new Viewer(source, settings, await source.status());
    for (const setUp of [setUpNavigation, setUpReadout, setUpPlayback, setUpAxesPanel, setUpCutPanel, setUpLookPanel])
        setUp(viewer);
    setUpSaving(viewer, live);
    if (live) {
        setUpDrawing(viewer);
        setUpObjectsPanel(viewer, live);
        await setUpWorldPanel(viewer, live);
    }
    await viewer.run();
}

start().catch(showError);
