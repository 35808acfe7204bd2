import "moment/locale/zh-cn.js";
import "moment/locale/zh-tw.js";

export { default as moment } from "moment";
