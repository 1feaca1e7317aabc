// Light or dark: as the system is, unless the reader has chosen the other.

const systemDark = matchMedia("(prefers-color-scheme: dark)");

function apply() {
  document.documentElement.dataset.theme =
    localStorage.kg2rdfTheme ?? (systemDark.matches ? "dark" : "light");
  dispatchEvent(new Event("themechange"));
}

export function switchTheme() {
  const dark = document.documentElement.dataset.theme !== "dark";
  if (dark === systemDark.matches) localStorage.removeItem("kg2rdfTheme");
  else localStorage.kg2rdfTheme = dark ? "dark" : "light";
  apply();
}

systemDark.addEventListener("change", apply);
apply();
