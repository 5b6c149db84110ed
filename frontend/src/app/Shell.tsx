import { Box, Group, Progress, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import { ModalsProvider } from "@mantine/modals";
import type { ReactElement } from "react";
import { TbMoon, TbSun } from "react-icons/tb";
import { Link, NavLink, Outlet, ScrollRestoration, useNavigation } from "react-router";

import { IconButton } from "../components/buttons";
import { SessionGate, SignOut } from "../features/sign-in/SessionGate";
import logo from "./logo.svg";
import { ServerBanner } from "./ServerBanner";
import classes from "./Shell.module.css";

export function Shell(): ReactElement {
  const loading = useNavigation().state === "loading";
  return (
    <ModalsProvider>
      <header className={classes.header}>
        <div className={classes.bar}>
          <Link to="/" className={classes.brand} aria-label="Antecede">
            <img src={logo} alt="" width={26} height={26} />
            <Box component="span" visibleFrom="xs">
              Antecede
            </Box>
          </Link>
          <nav className={classes.links} aria-label="Main">
            <NavLink to="/" end>
              Home
            </NavLink>
            <NavLink to="/networks">Networks</NavLink>
            <NavLink to="/runs">Runs</NavLink>
            <NavLink to="/experiments">Experiments</NavLink>
          </nav>
          <Group gap={4} wrap="nowrap">
            <SignOut />
            <ThemeSwitch />
          </Group>
        </div>
        {loading && (
          <Progress
            className={classes.progress}
            size={2}
            value={100}
            animated
            aria-label="Loading"
          />
        )}
      </header>
      <main className={classes.main}>
        <ServerBanner />
        <SessionGate>
          <Outlet />
        </SessionGate>
      </main>
      <ScrollRestoration />
    </ModalsProvider>
  );
}

function ThemeSwitch(): ReactElement {
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === "dark" ? "light" : "dark";
  return (
    <IconButton
      icon={other === "dark" ? TbMoon : TbSun}
      label={`Switch to the ${other} theme`}
      variant="default"
      size="lg"
      onClick={() => setColorScheme(other)}
    />
  );
}
