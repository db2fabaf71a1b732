// The page imports uPlot from the WebJar's path. Its types come from the same release on npm.
import uPlot from "uplot";
export default uPlot;
