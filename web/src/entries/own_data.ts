import { OwnDataApp } from "../own-data/app";

for (const root of document.querySelectorAll<HTMLElement>(".own-data")) new OwnDataApp(root);
